"""Students' repositories."""

import os

from support.course import run, write_files


def git(folder, *arguments, time=None):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    environment = os.environ | ({"GIT_COMMITTER_DATE": time} if time else {})
    return run("git", *identity, *arguments, cwd=folder, env=environment).stdout.strip()


def commit(folder, files, time=None):
    git(write_files(folder, files), "init", "-b", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Work", time=time)
    return git(folder, "rev-parse", "HEAD")
