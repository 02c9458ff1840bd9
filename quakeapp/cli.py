"""The `quakeapp` command: Django's management commands, with the home's services running around them.

Django is imported late, so that help and mistakes are answered at once.
"""

import os
import signal
import sys
from typing import NoReturn

from modeling.errors import UserError

# "import quakes" is the management command `import_quakes`, and so on.
COMMANDS = {
    "up": "Run the site, the workers, the scheduler and the live sources",
    "demo": "The same on a simulated exercise, in a database of its own",
    "import quakes": "Read earthquakes from catalogue files",
    "import posts": "Read posts from tables or a network's archives",
    "import corpus": "Read labelled posts, or posts to label, into a campaign",
    "fetch quakes": "Fetch USGS's earthquakes of any period",
    "assess": "Score stored posts and assess stored quakes",
    "replay": "Play an archive through the live pipeline",
    "export assessments": "Write each quake's latest assessment",
    "export features": "Write each quake's 45 features",
    "export posts": "Write the stored posts",
    "export corpus": "Write the labelled corpus with its votes",
    "classify": "Label the posts in a file: damage, no damage or not relevant",
    "train damage": "Train the damage classifier",
    "train intensity": "Train an intensity model on the stored quakes and posts",
    "evaluate damage": "Measure the damage classifiers on held-out posts",
    "evaluate intensity": "Measure the intensity models on held-out quakes",
    "user add": "Create an account with a role",
    "token add": "Create a partner's API token",
    "erase": "Erase a post, or all of an author's, on request",
    "backup": "Write everything to one file",
    "restore": "Read a backup into an empty home",
    "download": "Fetch ahead all that a machine without internet will need",
    "doctor": "Check the install, and say what is wrong",
}
WITHOUT_SERVICES = {"check", "collectstatic", "compilemessages", "diffsettings", "findstatic", "makemessages"}
# These must find the database as it is, and every other command finds it ready for use.
WITHOUT_SETUP = {"dbshell", "makemigrations", "migrate", "restore", "showmigrations", "sqlmigrate", "squashmigrations"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "quakeapp.settings")
    # A site's processes share the cores. Threads of their own would only get in each other's way.
    if sys.argv[1:2] in (["up"], ["demo"]):
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Leave through the `finally` blocks, which stop the services.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        dispatch(sys.argv[1:] or ["--help"])
    except UserError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def dispatch(arguments: list[str]) -> None:
    first, *rest = arguments
    family = [name for name in COMMANDS if name.startswith(f"{first} ")]
    if first == "help" and rest:
        dispatch([*rest, "--help"])
    elif first in ("-h", "--help", "help"):
        print(usage(list(COMMANDS)))
    elif first == "--version":
        from importlib.metadata import version

        print(version("quakeapp"))
    elif not family:
        run(first, rest)
    elif (name := " ".join(arguments[:2])) in family:
        run(name, rest[1:])
    elif rest in (["-h"], ["--help"]):
        print(usage(family))
    else:
        refuse(usage(family))


def usage(names: list[str]) -> str:
    lines = "\n".join(f"  {name:20}{COMMANDS[name]}" for name in names)
    return (
        f"usage: quakeapp COMMAND [options]\n\n{lines}\n\n"
        "Add --help to a command for its options. Django's own commands work too.\n"
        "QUAKEAPP_HOME names the data folder."
    )


def refuse(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


def run(name: str, arguments: list[str]) -> None:
    import django
    from django.conf import settings
    from django.core.management import get_commands, load_command_class
    from django.db import InterfaceError, OperationalError

    from quakeapp.runtime.services import Services

    if name == "demo":
        os.environ["QUAKEAPP_EXERCISE"] = "1"
        os.environ.pop("QUAKEAPP_URL", None)
    django.setup()
    if settings.EXERCISE and name.startswith("evaluate"):
        raise UserError("An exercise is simulated, and so yields no accuracy figure.")
    module = name.replace(" ", "_")
    if module not in get_commands():
        refuse(f"There is no command {name!r}: `quakeapp --help` lists them.")
    command = load_command_class(get_commands()[module], module)
    if name in COMMANDS:
        command.requires_system_checks = []  # They import every page, which takes longer than most commands.

    # A mistake in the options, or --help, should not wait for a database to start.
    parser = command.create_parser("quakeapp", name)
    parser.called_from_command_line = True
    options = vars(parser.parse_args(arguments))

    # Some commands do without the database when they are given everything in files.
    if name in WITHOUT_SERVICES or (hasattr(command, "needs_services") and not command.needs_services(options)):
        command.run_from_argv(["quakeapp", name, *arguments])
        return

    from quakeapp import installation

    with Services(settings.HOME):
        installation.connect()
        try:
            if name not in WITHOUT_SETUP:
                installation.prepare()
            command.run_from_argv(["quakeapp", name, *arguments])
        except (OperationalError, InterfaceError) as error:
            raise UserError(
                f"The database failed: {str(error).splitlines()[0].rstrip('.')}. What was stored before is kept; "
                "run `quakeapp doctor`, and then this command again."
            ) from error
