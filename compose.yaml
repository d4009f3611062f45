# The league on HTTPS. docs/hosting.md has the steps.
# The volumes are named after this, and not after the folder, which an upgrade may change.
name: league-night

services:
  league:
    build: .
    # It has no ports of its own, since it believes what Caddy says of each visitor.
    environment:
      LEAGUENIGHT_URL: https://${DOMAIN:?Write DOMAIN=league.example.org in the file .env}
      LEAGUENIGHT_TIME_ZONE: ${TIME_ZONE:?Write TIME_ZONE=Europe/Copenhagen in the file .env}
    volumes:
      - league:/data
    cap_drop: [ALL]
    init: true
    restart: unless-stopped
    # As it stops, it makes a backup and posts the recap.
    stop_grace_period: 1m

  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

volumes:
  league:
  certificates:
