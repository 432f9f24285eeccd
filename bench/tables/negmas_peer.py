"""Negotiates tables with NegMAS, as a program of its own.

NegMAS is under the AGPL, so no part of Muster imports it, and this file is not in the package. It reads
{tables, negotiator, steps} as JSON on its input, and prints [{picks, exchanges, cpuMs}], one for each table.
"""

import json
import random
import sys
import time
from typing import Any

import negmas.sao
import negmas_genius_agents
import numpy
from negmas import SAOMechanism, make_issue, make_os
from negmas.preferences import LinearAdditiveUtilityFunction
from negmas.preferences.value_fun import TableFun


def negotiate(table: dict[str, Any], name: str, steps: int) -> dict[str, Any]:
    """Stacked alternating offers, with the same negotiator in every seat."""
    negotiator = getattr(negmas.sao, name, None) or getattr(negmas_genius_agents, name)
    issues = table["issues"]
    space = make_os([make_issue(issue["options"], issue["id"]) for issue in issues])
    started = time.process_time()
    session = SAOMechanism(outcome_space=space, n_steps=steps)
    for party in table["parties"]:
        values = [TableFun(dict(zip(issue["options"], party["scores"][issue["id"]], strict=True))) for issue in issues]
        utility = LinearAdditiveUtilityFunction(
            values, weights=[1.0] * len(issues), outcome_space=space, reserved_value=party["threshold"]
        )
        session.add(negotiator(name=party["id"]), ufun=utility)
    end = session.run()
    picks = end.agreement and [
        issue["options"].index(option) for issue, option in zip(issues, end.agreement, strict=True)
    ]
    return {"picks": picks, "exchanges": end.step, "cpuMs": 1000 * (time.process_time() - started)}


def main() -> None:
    request = json.load(sys.stdin)
    random.seed(1)
    numpy.random.seed(1)
    results = [negotiate(table, request["negotiator"], request["steps"]) for table in request["tables"]]
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
