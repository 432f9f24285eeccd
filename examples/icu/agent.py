from muster import Turn, agent


@agent
def south(turn: Turn) -> None:
    """Speaks for the south ward."""
    for plan in turn.search()[:1]:
        turn.propose(plan, "This suits the south ward best.")
    for plan in turn.plans:
        forecast = turn.forecast(plan)
        if forecast.objections:
            turn.challenge(plan, forecast.objections[0], "The ward cannot take this.", cites=turn.secrets)
        else:
            turn.accept(plan, f"The ward would be {forecast.metrics['southLoad']}% full.")


if __name__ == "__main__":
    south.serve(port=7402)
