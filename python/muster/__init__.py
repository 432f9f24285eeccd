"""Write a simulator or an agent for Muster as one Python function."""

from muster._agent import Agent, agent
from muster._signing import Json
from muster._simulator import Simulator, simulator
from muster._turn import Forecast, Receipt, Target, Turn, Violation

__all__ = ["Agent", "Forecast", "Json", "Receipt", "Simulator", "Target", "Turn", "Violation", "agent", "simulator"]
