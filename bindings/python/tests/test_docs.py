import doctest
import re
from pathlib import Path

import jostle


def test_the_readme_runs(capsys):
    readme = (Path(__file__).parents[1] / "README.md").read_text()
    exec("".join(re.findall(r"```python\n(.*?)```", readme, re.DOTALL)), {})  # noqa: S102
    assert f"# {capsys.readouterr().out}" in readme


def test_the_examples_in_docstrings_run():
    runner = doctest.DocTestRunner()
    for item in [jostle, *(getattr(jostle, name) for name in jostle.__all__)]:
        finder = doctest.DocTestFinder(recurse=isinstance(item, type))
        for test in finder.find(item, "jostle", module=False, globs=vars(jostle).copy()):
            runner.run(test)
    assert runner.failures == 0 and runner.tries > 10


def test_all_that_is_public_has_a_docstring():
    for kind in (it for it in map(vars(jostle).get, jostle.__all__) if isinstance(it, type)):
        members = [it for name, it in vars(kind).items() if name[0] != "_" and (callable(it) or type(it) is property)]
        assert all(it.__doc__ for it in [kind, *members]), kind
