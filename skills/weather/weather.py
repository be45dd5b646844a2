"""The example of a script skill with settings and a fallback chain."""

import json
import os
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener


def get_weather(city: str) -> dict:
    address = os.environ["DESKHAND_SETTING_ADDRESS"].rstrip("/")
    direct = build_opener(ProxyHandler({}))
    try:
        with direct.open(f"{address}/{quote(city, safe='')}?format=j1", timeout=5) as reply:
            now = json.load(reply)["current_condition"][0]
        weather = {"city": city, "celsius": float(now["temp_C"]), "sky": now["weatherDesc"][0]["value"]}
    except (OSError, ValueError, LookupError) as error:
        return {"error": f"The service gave no weather: {error}"}
    return {**weather, "humidity_percent": float(now["humidity"])} if "humidity" in now else weather
