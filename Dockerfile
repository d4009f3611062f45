FROM python:3.13-slim
COPY . /opt/source
RUN python -m venv /opt/league && /opt/league/bin/pip install --no-cache-dir "/opt/source[postgres]"
# A new volume takes this folder's owner.
RUN install -d -m 700 -o 10001 -g 10001 /data
ENV PATH=/opt/league/bin:$PATH LEAGUENIGHT_DATA_DIR=/data
USER 10001:10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=2m CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["leaguenight", "serve", "--host", "0.0.0.0"]
