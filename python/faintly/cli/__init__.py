"""The `faintly` command. It uses only the public API."""

import sys

import typer

from .common import complain
from .compare import compare
from .convert import convert
from .demo import demo
from .detect import detect
from .evaluate import evaluate
from .pages import mark, report
from .simulate import simulate
from .summarise import summarise
from .train import train

app = typer.Typer(
    help="Find faint objects in noisy images and video from a few examples.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (mark, train, detect, report, summarise, convert, evaluate, compare, simulate, demo):
    app.command()(command)


def main() -> None:
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="faintly", standalone_mode=False))
    except typer.TyperException as error:
        _fail(error.format_message(), error.exit_code)
    except OSError as error:
        _fail(
            f"{error.filename}: {error.strerror}"
            if error.filename
            else error.strerror or str(error)
        )
    except ValueError as error:
        _fail(str(error))
    except MemoryError:
        _fail("there is not enough memory")


def _fail(message: str, status: int = 1) -> None:
    complain(message)
    sys.exit(status)
