# From the repository's root:  docker build -f deploy/Dockerfile -t verblattice .
FROM python:3.11-slim

COPY pyproject.toml constraints.txt README.md /source/
COPY verblattice /source/verblattice
RUN pip install --no-cache-dir -c /source/constraints.txt '/source[idioms]' \
    && useradd --system --no-log-init --uid 10001 verblattice \
    && install -d -o verblattice /data

# The compiled kernels and the idiom encoder are kept with the store, so they outlive the container.
ENV VERBLATTICE_STORE=/data/store VERBLATTICE_HTTP=0.0.0.0:9471 XDG_CACHE_HOME=/data/cache
USER 10001
VOLUME /data
EXPOSE 9471
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:9471/healthz')"]
ENTRYPOINT ["verblattice"]
CMD ["run"]
