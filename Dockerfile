# Confined grading on any system with a container engine. See docs/container.md.
FROM debian:bookworm-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates libseccomp2 python3-venv tzdata \
    && rm -rf /var/lib/apt/lists/*

# A shared folder may ignore owners and modes, so it goes behind one that only root can enter.
RUN mkdir --mode=700 /private && mkdir /private/teaching

COPY . /private/source
RUN python3 -m venv /opt/course \
    && /opt/course/bin/pip install --no-cache-dir \
        --constraint /private/source/constraints.txt /private/source \
    && /opt/course/bin/python -c "import matplotlib.pyplot" \
    && install /private/source/container/course /usr/local/bin/course \
    && rm -rf /private/source

# Students' code may not read the solutions, nor write in a folder that all users share.
# Each reference module is closed to a group of its own, which a worker joins if it is withheld.
RUN cd /opt/course/lib/python3*/site-packages \
    && chmod 700 autograder/material \
    && chmod o-w /tmp /var/tmp /run/lock \
    && find course_lib -name "*.py" -o -name __pycache__ | sort | nl -v 61000 \
        | while read -r group path; do chgrp "$group" "$path" && chmod g= "$path" || exit; done

ENV LANG=C.UTF-8 COURSE_IN_CONTAINER=1
WORKDIR /private/teaching
CMD ["bash"]
