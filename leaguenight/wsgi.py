import multiprocessing
import os
import threading

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaguenight.settings")
application = get_wsgi_application()


def _exit_with(server: multiprocessing.process.BaseProcess) -> None:
    server.join()
    os._exit(1)


# A worker that outlived a killed server would hold the port against the next start.
if parent := multiprocessing.parent_process():
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
