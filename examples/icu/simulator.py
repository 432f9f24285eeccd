from math import ceil

from muster import Json, simulator


@simulator
def icu(world: Json, evidence: list[Json], facts: list[Json], plan: Json) -> Json:
    places = [plan["p1"], plan["p2"], plan["p3"]]
    metrics = {"ambulancesFree": 3 - plan["ambulances"]}
    for ward, beds in world["beds"].items():
        beds -= sum(news["bedsLost"] for news in evidence + facts if news.get("ward") == ward)
        metrics[f"{ward}Load"] = round(100 * (world["occupied"][ward] + places.count(ward)) / max(beds, 1))
    moved = len(places) - places.count("stay")
    if moved and not plan["ambulances"]:
        return {"metrics": metrics, "violations": [{"code": "no-ambulance", "message": "nobody can be moved"}]}
    metrics["waitMinutes"] = 240 if "stay" in places else 25 * ceil(moved / plan["ambulances"])
    return {"metrics": metrics, "violations": []}


if __name__ == "__main__":
    icu.serve(port=7401)
