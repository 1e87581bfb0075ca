"""People who sign in with a password, and programs that present a token. Secrets are hashed."""

import dataclasses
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
from evenhand.review import throttle
from evenhand.review.errors import ConflictError, NotFoundError
from evenhand.review.store import history
from evenhand.review.store.database import Database, now
from evenhand.review.store.schema import accounts, sessions

Role = Literal["submit", "review", "audit", "admin"]

ROLES: tuple[Role, ...] = get_args(Role)
NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._@+-]{0,99}$"
SESSION_LIFE = timedelta(hours=12)
SHORTEST_PASSWORD = 12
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
    secret, hashed = _new_secret(is_token)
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
    with database.writing() as connection:
        account = _lock(connection, actor, name)
        if account.revoked_at:
            raise NotFoundError(f"{quoted(account.name)} has already been revoked.")
        connection.execute(_update(account.name, revoked_at=now()))
        _forget(connection, account.name)
        history.record(connection, actor, "revoke_account", name=account.name)


def change_role(database: Database, actor: str, name: str, role: Role) -> Account:
    """Holds from the account's next request."""
    with database.writing() as connection:
        account = _lock(connection, actor, name)
        _refuse_local(account)
        if role != account.role:
            connection.execute(_update(account.name, role=role))
            details = {"name": account.name, "role": role, "was": account.role}
            history.record(connection, actor, "change_role", None, **details)
    return dataclasses.replace(account, role=role)


def reset(database: Database, actor: str, name: str) -> str:
    """A new password or token in place of the old. Also ends the sessions, and lifts a lockout."""
    with database.writing() as connection:
        account = _lock(connection, actor, name)
        if account.revoked_at:
            raise ConflictError(f"{quoted(account.name)} is revoked. Restore it instead.")
        action = "reset_token" if account.is_token else "reset_password"
        history.record(connection, actor, action, name=account.name)
        return _renew(connection, account)


def restore(database: Database, actor: str, name: str) -> str:
    """With a new password or token, since the old may have been revoked for leaking."""
    with database.writing() as connection:
        account = _lock(connection, actor, name)
        if not account.revoked_at:
            raise ConflictError(f"{quoted(account.name)} is in use, so it needs no restoring.")
        history.record(connection, actor, "restore_account", name=account.name, role=account.role)
        return _renew(connection, account)


def _lock(connection: sa.Connection, actor: str, name: str) -> Account:
    """The account that an admin is about to change. These rules always leave one admin."""
    if (name := name.lower()) == actor:
        raise ConflictError("You cannot do this to your own account. Ask another admin.")
    query = sa.select(*_SHOWN).where(accounts.c.name.in_([actor, name])).order_by("name")
    found = {row.name: Account(*row) for row in connection.execute(query.with_for_update())}
    # Two admins can each be removing the other.
    if (admin := found.get(actor)) and (admin.revoked_at or admin.role != "admin"):
        raise ConflictError("You are no longer an admin, so nothing was changed.")
    if name not in found:
        raise NotFoundError(f"There is no account or token named {quoted(name)}.")
    return found[name]


def _refuse_local(account: Account) -> None:
    if account.name == LOCAL:
        raise ConflictError(
            f"{LOCAL} is always an admin, with no password. It signs in by `evenhand serve --open`."
        )


def _renew(connection: sa.Connection, account: Account) -> str:
    _refuse_local(account)
    secret, hashed = _new_secret(account.is_token)
    connection.execute(_update(account.name, secret_hash=hashed, revoked_at=None))
    _forget(connection, account.name)
    return secret


def _update(name: str, **values: object) -> sa.Update:
    return accounts.update().where(accounts.c.name == name).values(values)


def _new_secret(is_token: bool) -> tuple[str, str]:
    """A password or token, and its hash."""
    if is_token:
        # A token is too long to guess, so a quick hash is enough, and lets it be looked up.
        return (token := f"eh_{secrets.token_urlsafe(32)}"), _digest(token)
    return (password := secrets.token_hex(10)), _HASHER.hash(password)


def change_password(database: Database, name: str, current: str, new: str, address: str) -> None:
    """Also ends the person's sessions."""
    if len(new) < SHORTEST_PASSWORD:
        raise SpecError(f"Choose a password of at least {SHORTEST_PASSWORD} characters.")
    if checked := _check_password(database, name, current, address):
        with _HASHING:
            hashed = _HASHER.hash(new.encode(errors="replace"))
        with database.writing() as connection:
            if _still_holds(connection, name, checked):
                connection.execute(_update(name, secret_hash=hashed))
                _forget(connection, name)
                history.record(connection, name, "change_password")
                return
    raise SpecError("The current password is wrong.")


def everyone(database: Database) -> list[Account]:
    with database.reading() as connection:
        return [Account(*row) for row in connection.execute(sa.select(*_SHOWN).order_by("name"))]


def by_token(database: Database, token: str) -> Caller | None:
    row = database.direct.look_up(_BY_TOKEN, _digest(token))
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
    if checked := _check_password(database, name, password, address):
        with database.writing() as connection:
            if _still_holds(connection, name, checked):
                throttle.forgive(connection, _digest(name))
                return _start_session(connection, name)
    return None


def _check_password(database: Database, name: str, password: str, address: str) -> str | None:
    """The stored hash, if the password is right."""
    throttle.count_attempt(database, _digest(name), _digest(address))
    with database.reading() as connection:
        stored = connection.scalar(_hash_of(name)) if re.fullmatch(NAME_PATTERN, name) else None
    try:
        with _HASHING:
            # An unknown name takes as long as a wrong password, so timing reveals no names.
            _HASHER.verify(stored or _decoy(), password.encode(errors="replace"))
    except VerificationError:
        return None
    return stored


def _still_holds(connection: sa.Connection, name: str, checked: str) -> bool:
    """Checking a password is slow, and it may have been changed or revoked meanwhile.

    The lock makes a later change wait for this transaction, and so see the session that it starts.
    """
    return connection.scalar(_hash_of(name).with_for_update()) == checked


def _hash_of(name: str) -> sa.Select[str]:
    return sa.select(accounts.c.secret_hash).where(
        accounts.c.name == name, ~accounts.c.is_token, accounts.c.revoked_at.is_(None)
    )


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


def _forget(connection: sa.Connection, name: str) -> None:
    connection.execute(sessions.delete().where(sessions.c.account == name))
    throttle.forgive(connection, _digest(name))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@cache
def _decoy() -> str:
    return _HASHER.hash(secrets.token_hex())
