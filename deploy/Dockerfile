# An example, not built in CI. From the project's folder: docker build -f deploy/Dockerfile .
FROM python:3.13-slim
# LightGBM needs OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml constraints.txt README.md LICENSE /app/
COPY src /app/src
RUN pip install --no-cache-dir --constraint /app/constraints.txt "/app[serve,models,resumes,pdf]"
RUN useradd --create-home evenhand
USER evenhand
WORKDIR /home/evenhand
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health')"]
CMD ["evenhand", "serve", "--host", "0.0.0.0", "--workers", "2"]
