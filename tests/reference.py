"""Writes docs/reference.md from the hooks and contracts: python tests/reference.py"""

import ast
import inspect
import itertools
from pathlib import Path

from arena import hooks
from arena.contracts import agent, backend, batch, parts, tools

INTRODUCTION = f"""\
# Hooks and contracts

This is version {hooks.CONTRACTS}. [Writing plugins](plugins.md) shows them in use.
Hooks are in `arena.hooks`, and the rest in `arena.contracts`. A subclass must implement what is
marked *required*. `python tests/reference.py` writes this page from the code.
"""
SECTIONS = {
    "Registering": hooks,
    "Agents": agent,
    "Games, as an agent meets them": batch,
    "Shapers and reducers": parts,
    "Backends": backend,
    "Executors and loggers": tools,
}


def page():
    lines = [INTRODUCTION]
    for title, module in SECTIONS.items():
        lines.append(f"## {title}\n")
        for node in ast.parse(inspect.getsource(module)).body:
            if isinstance(node, ast.ClassDef):
                lines += [f"### {node.name}\n", *filter(None, [_text(node) and f"{_text(node)}\n"])]
                lines += [
                    *filter(
                        None,
                        itertools.starmap(_member, itertools.pairwise([*node.body, None])),
                    ),
                    "",
                ]
    return "\n".join(lines)


def _text(node):
    return " ".join((ast.get_docstring(node) or "").split())


def _member(node, following):
    if isinstance(node, ast.FunctionDef) and (node.name == "__init__" or node.name[0] != "_"):
        marks = [ast.unparse(each) for each in node.decorator_list]
        arguments = "" if "property" in marks else f"({ast.unparse(node.args)})"
        required = "*Required.* " * ("abstractmethod" in marks)
        signature = f"{node.name}{arguments} -> {ast.unparse(node.returns)}"
        return f"- `{signature}` {required}{_text(node)}".strip()
    if not isinstance(node, ast.AnnAssign):
        return None
    if isinstance(node.value, ast.Call) and ast.unparse(node.value.func) == "setting":
        return f"- `{node.target.id}: {ast.unparse(node.annotation)}` {node.value.args[1].value}"
    text = " ".join(following.value.value.split()) if isinstance(following, ast.Expr) else ""
    return f"- `{ast.unparse(node).replace('attrs.field(factory=dict)', '{}')}` {text}".strip()


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs/reference.md").write_text(page())
