"""Optional dependencies: one line that says what to install, in place of a traceback."""

from importlib import import_module

from evenhand.errors import EvenhandError

# Libraries of the system that a wheel expects and does not bring.
_REMEDIES = {
    "libomp": "On a Mac, run: brew install libomp",
    "libgomp": "Install OpenMP, as in: apt install libgomp1",
}
_MOST_QUOTED = 200


def require(module: str, extra: str) -> None:
    """Import a top-level `module` that `extra` installs, or refuse to go on.

    Set any environment variable that the module reads on import before this is called.
    """
    if problem := unavailable(module, extra):
        raise EvenhandError(f"This needs {problem}")


def unavailable(module: str, extra: str) -> str | None:
    """The module, why it cannot be imported and what to do, worded to follow "needs"."""
    try:
        import_module(module)
    except MemoryError:
        raise
    # A package that is found can still fail in any way, as when it lacks a shared library.
    except Exception as error:
        install = f'In the Evenhand folder, run: pip install ".[{extra}]"'
        if isinstance(error, ModuleNotFoundError) and error.name == module:
            return f"{module}, which is not installed. {install}"
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        remedy = next(
            (text for library, text in _REMEDIES.items() if library in cause),
            f"Uninstall it, and install it again. {install}",
        )
        return f"{module}, which is installed but cannot load ({cause[:_MOST_QUOTED]}). {remedy}"
    return None
