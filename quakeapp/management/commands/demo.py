from quakeapp import installation
from quakeapp.exercise import staging
from quakeapp.management.commands import up
from quakeapp.runtime.parts import command
from quakeapp.runtime.supervisor import Child


class Command(up.Command):
    help = "Run the whole product on a simulated exercise, from its start, in a database of its own."

    def set_up(self) -> None:
        super().set_up()
        staging.clear()
        installation.prepare()
        self.password = staging.stage()

    def sources(self, offline: bool) -> list[Child]:
        return [Child("sources", command("play_exercise"))]

    def announce(self, url: str) -> None:
        super().announce(url)
        self.stdout.write(f"This is an exercise. Log in as operator with the password {self.password}")
        self.stdout.write(f"It opens all of these logins: {', '.join(staging.LOGINS)}")
