"""People who sign in with a password, and programs that present a token. Secrets are hashed."""

import hashlib
import re
import secrets
import threading
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Literal, get_args

import sqlalchemy as sa
from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from evenhand.errors import SpecError, listing, quoted
from evenhand.review.errors import ConflictError, NotFoundError, ThrottledError
from evenhand.review.store import history
from evenhand.review.store.database import Database, now
from evenhand.review.store.schema import accounts, sessions, sign_in_attempts

Role = Literal["submit", "review", "audit", "admin"]

ROLES: tuple[Role, ...] = get_args(Role)
NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._@+-]{0,99}$"
SESSION_LIFE = timedelta(hours=12)
THROTTLE_WINDOW = timedelta(minutes=15)
MOST_FAILURES_PER_NAME, MOST_FAILURES_PER_ADDRESS = 5, 50
SHORTEST_PASSWORD = 12
THROTTLED = f"Too many failed attempts. Try again in {THROTTLE_WINDOW.seconds // 60} minutes."
LOCAL = "(this computer)"
"""Whoever follows a one-use link. NAME_PATTERN refuses it, so no password can sign in as it."""
LINK_LIFE = timedelta(minutes=10)

_HASHER = PasswordHasher()
# Each check takes 64 MB, so a crowd of attempts must wait its turn.
_HASHING = threading.Semaphore(2)
_SHOWN = [accounts.c[name] for name in ("name", "role", "is_token", "created_at", "revoked_at")]
_ACTIVE = sa.select(accounts.c.name, accounts.c.role).where(accounts.c.revoked_at.is_(None))
_BY_TOKEN = _ACTIVE.where(accounts.c.is_token, accounts.c.secret_hash == sa.bindparam("key"))


@dataclass(frozen=True)
class Caller:
    name: str
    role: Role


@dataclass(frozen=True)
class Account(Caller):
    is_token: bool
    created_at: datetime
    revoked_at: datetime | None


def create(
    database: Database, actor: str, name: str, role: str, *, is_token: bool, replace: bool = False
) -> str:
    """Returns the new password or token, which cannot be shown again."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise SpecError(f"{quoted(name)} cannot be a name. Use up to 100 letters, digits and ._@+-")
    if role not in ROLES:
        raise SpecError(f"{quoted(role)} is not a role. Choose from {listing(ROLES)}.")
    name = name.lower()
    secret = f"eh_{secrets.token_urlsafe(32)}" if is_token else secrets.token_hex(10)
    # A token is too long to guess, so a quick hash is enough, and lets it be looked up.
    hashed = _digest(secret) if is_token else _HASHER.hash(secret)
    row = {"role": role, "is_token": is_token, "secret_hash": hashed, "revoked_at": None}
    insert = database.insert(accounts).values(name=name, created_at=now(), **row)
    saving = (
        insert.on_conflict_do_update(
            index_elements=["name"], set_=row, where=accounts.c.is_token == is_token
        )
        if replace
        else insert.on_conflict_do_nothing()
    )
    with database.writing() as connection:
        if not connection.execute(saving.returning(accounts.c.name)).all():
            raise ConflictError(f"The name {quoted(name)} is taken. Choose another.")
        _forget(connection, name)
        history.record(connection, actor, "create_account", name=name, role=role)
    return secret


def revoke(database: Database, actor: str, name: str) -> None:
    if (name := name.lower()) == actor:
        raise ConflictError("You cannot revoke yourself. Ask another admin.")
    query = accounts.update().where(accounts.c.name == name, accounts.c.revoked_at.is_(None))
    with database.writing() as connection:
        if not connection.execute(query.values(revoked_at=now())).rowcount:
            raise NotFoundError(f"There is no account or token in use named {quoted(name)}.")
        _forget(connection, name)
        history.record(connection, actor, "revoke_account", name=name)


def change_password(database: Database, name: str, password: str) -> None:
    """Also ends the person's sessions."""
    if len(password) < SHORTEST_PASSWORD:
        raise SpecError(f"Choose a password of at least {SHORTEST_PASSWORD} characters.")
    query = accounts.update().values(secret_hash=_HASHER.hash(password))
    with database.writing() as connection:
        connection.execute(query.where(accounts.c.name == name))
        _forget(connection, name)
        history.record(connection, name, "change_password")


def everyone(database: Database) -> list[Account]:
    with database.reading() as connection:
        return [Account(*row) for row in connection.execute(sa.select(*_SHOWN).order_by("name"))]


def by_token(database: Database, token: str) -> Caller | None:
    row = database.look_up(_BY_TOKEN, _digest(token))
    return None if row is None else Caller(*row)


def by_session(database: Database, secret: str) -> Caller | None:
    query = _ACTIVE.join(sessions).where(
        sessions.c.secret_hash == _digest(secret), sessions.c.expires_at > now()
    )
    with database.reading() as connection:
        row = connection.execute(query).first()
    return None if row is None else Caller(*row)


def sign_in(database: Database, name: str, password: str, address: str) -> str | None:
    """The secret of a new session, or None if the name or the password is wrong."""
    name = name.strip().lower()
    _count_attempt(database, name, address)
    query = sa.select(accounts.c.secret_hash).where(
        accounts.c.name == name, ~accounts.c.is_token, accounts.c.revoked_at.is_(None)
    )
    with database.reading() as connection:
        stored = connection.scalar(query) if re.fullmatch(NAME_PATTERN, name) else None
    try:
        with _HASHING:
            # An unknown name takes as long as a wrong password, so timing reveals no names.
            _HASHER.verify(stored or _decoy(), password.encode(errors="replace"))
    except VerificationError:
        return None
    with database.writing() as connection:
        _forgive(connection, name)
        return _start_session(connection, name)


def make_link(database: Database) -> str:
    """A secret that signs in as an admin, once. It waits among the sessions, but is not one."""
    secret = secrets.token_urlsafe(32)
    account = {"role": "admin", "is_token": False, "secret_hash": "", "revoked_at": None}
    insert = database.insert(accounts).values(name=LOCAL, created_at=now(), **account)
    link = {"secret_hash": _link_hash(secret), "account": LOCAL, "expires_at": now() + LINK_LIFE}
    with database.writing() as connection:
        connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_=account))
        connection.execute(sessions.insert(), link)
        history.record(connection, LOCAL, "make_sign_in_link")
    return secret


def use_link(database: Database, secret: str) -> str | None:
    """The secret of a new session, or None if the link is unknown, used or too old."""
    query = sessions.delete().where(
        sessions.c.secret_hash == _link_hash(secret), sessions.c.expires_at > now()
    )
    with database.writing() as connection:
        return _start_session(connection, LOCAL) if connection.execute(query).rowcount else None


def _start_session(connection: sa.Connection, name: str) -> str:
    secret = secrets.token_urlsafe(32)
    session = {"secret_hash": _digest(secret), "account": name, "expires_at": now() + SESSION_LIFE}
    connection.execute(sessions.delete().where(sessions.c.expires_at < now()))
    connection.execute(sessions.insert(), session)
    return secret


def _link_hash(secret: str) -> str:
    return f"link {_digest(secret)}"


def sign_out(database: Database, secret: str) -> None:
    with database.writing() as connection:
        connection.execute(sessions.delete().where(sessions.c.secret_hash == _digest(secret)))


def _count_attempt(database: Database, name: str, address: str) -> None:
    """An attempt counts as failed until it succeeds, so that parallel guesses count too."""
    attempts, hashes = sign_in_attempts.c, (_digest(name), _digest(address))
    limits = (MOST_FAILURES_PER_NAME, MOST_FAILURES_PER_ADDRESS)
    with database.writing() as connection:
        if not database.is_sqlite:
            connection.execute(sa.text("LOCK TABLE sign_in_attempts IN EXCLUSIVE MODE"))
        connection.execute(sign_in_attempts.delete().where(attempts.at < now() - THROTTLE_WINDOW))
        columns = (attempts.name_hash, attempts.address_hash)
        for column, value, most in zip(columns, hashes, limits, strict=True):
            if (connection.scalar(sa.select(sa.func.count()).where(column == value)) or 0) >= most:
                raise ThrottledError(THROTTLED)
        row = {"name_hash": hashes[0], "address_hash": hashes[1], "at": now()}
        connection.execute(sign_in_attempts.insert(), row)


def _forgive(connection: sa.Connection, name: str) -> None:
    failures = sign_in_attempts.c.name_hash == _digest(name)
    connection.execute(sign_in_attempts.delete().where(failures))


def _forget(connection: sa.Connection, name: str) -> None:
    connection.execute(sessions.delete().where(sessions.c.account == name))
    _forgive(connection, name)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@cache
def _decoy() -> str:
    return _HASHER.hash(secrets.token_hex())
