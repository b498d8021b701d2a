# Confined grading on any machine with Docker. The image holds the solutions: staff only.
FROM python:3.13-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends git libseccomp2 \
    && rm -rf /var/lib/apt/lists/*
COPY . /root/convgrader
# More for pip to install, as in --build-arg PACKAGES="scipy convgrader[torch]"
ARG PACKAGES=""
# Where the kernel has no Landlock, permissions are what hides the solutions and /private.
RUN pip install --no-cache-dir --constraint /root/convgrader/constraints.txt \
        /root/convgrader $PACKAGES \
    && rm -r /root/convgrader \
    && chmod 700 /usr/local/lib/python3.*/site-packages/convgrader/shipped \
    && mkdir -m 700 /private \
    && mkdir /private/work
COPY docker-entrypoint.sh /
WORKDIR /private/work
ENTRYPOINT ["sh", "/docker-entrypoint.sh"]
