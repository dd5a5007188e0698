"""Loads the model that asrmark names, and answers its requests until it hangs up."""

import contextlib
import gc
import hashlib
import os
import time
from importlib import import_module

from .channel import Channel, Failure, Message, describe
from .files import revision_of, was_written_since
from .model import Model, options_of, versions_of
from .system import close_in_forks, connect


def main(address: str | None) -> None:
    # With no address, the channel is standard input. It moves away, out of any library's reach.
    channel = Channel(connect(address) if address else os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    # A child that kept the channel open would hide a crash of the host.
    close_in_forks(channel.socket)
    channel.send({})
    with contextlib.suppress(EOFError, ConnectionError):
        setup, _ = channel.request()
        try:
            model, description = load(setup)
        except ModuleNotFoundError as error:
            why = f"{error}; name its package in packages=, or give python= an interpreter with it"
            return channel.send(describe(Failure("engine", why)))
        except Exception as error:
            return channel.send(describe(error))
        # A full collection of what the libraries made would stall a call for tens of milliseconds.
        gc.freeze()
        channel.send({"model": description})
        serve(channel, model)


def load(setup: Message) -> tuple[Model, Message]:
    module = import_module(f"{__package__}.runtimes.{setup['runtime'].replace('-', '_')}")
    began, started = time.time(), time.perf_counter()
    model: Model = module.Runtime(setup["target"], options_of(setup["options"]), setup["key"])
    model.prepare(b"")
    load_ms = (time.perf_counter() - started) * 1e3
    revision = model.version or (model.files and revision_of(model.files))
    was_downloaded = model.files and was_written_since(model.files, began)
    return model, {
        "name": model.name or setup["target"],
        "version": ", ".join([*([revision] if revision else []), *versions_of(model.packages)]),
        "dtype": model.dtype,
        "device": model.device,
        "load_ms": None if was_downloaded else load_ms,
    }


def serve(channel: Channel, model: Model) -> None:
    transcribe = model.callee()
    while True:
        request, descriptor = channel.request()
        if descriptor is not None:
            model.stream(descriptor, request["language"], request["finds_end"])
        elif request.get("check"):
            model.check()
            channel.send({})
        else:
            pcm = channel.frame()
            try:
                answer = transcribe(model.prepare(pcm), request["language"])
            except Exception as error:
                answer = describe(error)
            channel.send(answer)
            # The hash follows the answer, so that it is no part of the call's time.
            channel.send({"input_sha256": hashlib.sha256(pcm).hexdigest()})
