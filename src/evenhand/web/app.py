"""The application: every route, behind the gate."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from evenhand._version import __version__
from evenhand.errors import DiskFullError, EvenhandError
from evenhand.review.store import disk
from evenhand.review.store.database import Database
from evenhand.web import problems, uploads
from evenhand.web.access import ServiceDep, check_form
from evenhand.web.analysis.jobs import StillWorkingError
from evenhand.web.answers import Answers
from evenhand.web.api import admin, decisions, metrics, predict, scorers
from evenhand.web.api import uploads as upload_api
from evenhand.web.api.shapes import Problem
from evenhand.web.gate import API_PREFIX, Gate
from evenhand.web.pages import admin as admin_pages
from evenhand.web.pages import (
    audit,
    docs,
    erasing,
    resumes,
    review,
    session,
    set_up,
    trial,
    unusual,
    versions,
)
from evenhand.web.pages import scorers as scorer_pages
from evenhand.web.pages import uploads as upload_pages
from evenhand.web.posting import once
from evenhand.web.service import CONFIG_VARIABLE, Config, Service, load_models

_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "Refused; `detail` says why, and what to do."}
}


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """The gate checks tokens before any route, so the routes cannot declare them."""
        schema = super().openapi()
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"token": []}]
        schema["paths"]["/health"]["get"]["security"] = []
        return schema


def from_environment() -> FastAPI:
    return create_app(Config.model_validate_json(os.environ[CONFIG_VARIABLE]))


def create_app(config: Config) -> FastAPI:
    service = Service(Database(config.database), config.uploads, load_models(config.models))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(_sweep_forever(service))
        yield
        sweeping.cancel()
        await asyncio.to_thread(service.pool.shutdown, cancel_futures=True)
        service.database.close()

    app = _App(
        title="Evenhand",
        version=__version__,
        description="Send a token with every call: `Authorization: Bearer TOKEN`.",
        # FastAPI's own docs pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Its traces would hold addresses and refused values, and so people's data.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        lifespan=lifespan,
    )
    for api in (decisions, scorers, upload_api, predict, admin):
        app.include_router(api.router, prefix=API_PREFIX, responses=_REFUSALS)
    for api in (predict, metrics):
        app.include_router(api.router, responses=_REFUSALS)
    of_scorers = (scorer_pages, set_up, upload_pages, unusual, versions, erasing)
    for pages in (session, review, *of_scorers, admin_pages, audit, resumes, trial, docs):
        app.include_router(
            pages.router, dependencies=[Depends(check_form)], include_in_schema=False
        )
    app.get("/health", tags=["health"])(health)
    app.head("/health", include_in_schema=False)(health)
    for kind in (EvenhandError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, problems.handle)
    app.add_exception_handler(StillWorkingError, audit.show_progress)
    app.add_exception_handler(once.RepeatedError, once.answer_again)
    app.add_middleware(Answers)
    app.add_middleware(Gate, service=service)
    return app


def health(service: ServiceDep) -> dict[str, str]:
    """Open to all. Answers 503 if the database does not, or if a disk is full."""
    service.database.check()
    if disk.is_full(service.uploads):
        raise DiskFullError.of()
    return {"status": "ok"}


async def _sweep_forever(service: Service) -> None:
    # A service that was stopped while someone read the database may have left erased rows in it.
    with suppress(EvenhandError):
        await asyncio.to_thread(service.database.scrub)
    while True:
        await asyncio.sleep(60)
        await asyncio.to_thread(uploads.sweep, service.uploads)
