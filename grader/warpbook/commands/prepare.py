import os
from typing import Annotated

import typer

from warpbook.base.errors import WarpbookError
from warpbook.commands._options import CourseOption, ExercisesArgument, JobsOption


def command(
    names: ExercisesArgument = None,
    shared: Annotated[
        bool, typer.Option("--shared", help="Only fetch the tools, for all users of this install.")
    ] = False,
    portable: Annotated[
        bool, typer.Option("--portable", help="Build for any processor, as an image needs.")
    ] = False,
    jobs: JobsOption = None,
    course_file: CourseOption = None,
) -> None:
    """Fetch the tools and build the checks now, so that later runs need no network."""
    from dataclasses import replace

    from warpbook import environment
    from warpbook.base.files import is_plain
    from warpbook.base.scratch import scratch_folder
    from warpbook.base.workspace import shared_tools
    from warpbook.content.course import open_book
    from warpbook.locations import INSTALLED_BOOK
    from warpbook.toolchain.build import Build

    workspace, catalogue = open_book(course_file)
    if shared:
        if workspace.book != INSTALLED_BOOK or not is_plain(INSTALLED_BOOK):
            raise WarpbookError(
                "--shared needs an installed warpbook whose path is only letters, digits and _.+-/"
            )
        shared_tools().mkdir(parents=True, exist_ok=True)
        with scratch_folder() as scratch:
            Build(replace(workspace, tools=shared_tools(), build=scratch)).toolchain()
        # An edition's own ./warpbook needs this. Its users cannot write bytecode there.
        os.environ["UV_COMPILE_BYTECODE"] = "1"
        environment.provide(shared_tools())
        print(f"What this machine lacked is in {shared_tools()}, for every user.")
        return
    exercises = catalogue.select(names)
    build = Build(workspace, jobs=jobs, options={"WARPBOOK_NATIVE": "OFF"} if portable else {})
    build.ensure("confine", *(f"checks_{exercise.id}" for exercise in exercises))
    print("The tools and the checks are ready.")
