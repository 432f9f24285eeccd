# yaml-language-server: $schema=../scenario.schema.json
domain: ship
name: Flood and fire aboard a ferry
description: >-
  The engine room is holed and the generator room next door is alight, though a steward denies it. A hose there adds
  water and needs the power off, which stops the main pump, and the door that would hold the water is the only way in.
minutes: 40

decks: [boat-deck, main-deck, lower-deck]
musterStation: muster-station
compartments:
  - { id: muster-station, deck: boat-deck, from: 4, to: 11 }
  - { id: lounge, deck: boat-deck, from: 11, to: 17, people: 24, camera: true }
  - { id: wheelhouse, deck: boat-deck, from: 17, to: 21 }
  - { id: aft-cabins, deck: main-deck, from: 0, to: 6, people: 30, camera: true, aliases: [stern cabins] }
  - { id: galley, deck: main-deck, from: 6, to: 11, circuit: hotel, aliases: [kitchen] }
  - { id: dining-room, deck: main-deck, from: 11, to: 18, people: 36, aliases: [restaurant, mess] }
  - { id: forward-cabins, deck: main-deck, from: 18, to: 24, people: 20, aliases: [bow cabins] }
  - { id: steering-gear, deck: lower-deck, from: 1, to: 5, aliases: [steering flat] }
  - { id: engine-room, deck: lower-deck, from: 5, to: 10, circuit: main, aliases: [machinery space] }
  - {
      id: generator-room,
      deck: lower-deck,
      from: 10,
      to: 15,
      circuit: main,
      camera: true,
      aliases: [generators, switchboard],
    }
  - { id: laundry, deck: lower-deck, from: 15, to: 19 }
  - { id: forward-hold, deck: lower-deck, from: 19, to: 23, aliases: [cargo hold, bow hold] }

doors:
  - { id: lounge-door, between: [muster-station, lounge] }
  - { id: wheelhouse-door, between: [lounge, wheelhouse] }
  - { id: aft-stairs, between: [muster-station, aft-cabins] }
  - { id: main-stairs, between: [lounge, dining-room] }
  - { id: galley-door, between: [aft-cabins, galley] }
  - { id: servery, between: [galley, dining-room] }
  - { id: cabin-door, between: [dining-room, forward-cabins] }
  - { id: aft-ladder, between: [aft-cabins, steering-gear] }
  - { id: service-stairs, between: [dining-room, laundry] }
  - { id: wt-1, between: [steering-gear, engine-room], watertight: true }
  - { id: wt-2, between: [engine-room, generator-room], watertight: true }
  - { id: wt-3, between: [generator-room, laundry], watertight: true }
  - { id: wt-4, between: [laundry, forward-hold], watertight: true }
vents:
  - { id: midship-trunk, between: [generator-room, dining-room] }
  - { id: engine-trunk, between: [engine-room, galley] }

circuits: [main, hotel]
pumps:
  - {
      id: main-pump,
      at: engine-room,
      circuit: main,
      tonnesPerMinute: 5,
      drains: [engine-room, generator-room, steering-gear],
    }
  - { id: forward-pump, at: forward-hold, circuit: hotel, tonnesPerMinute: 3, drains: [forward-hold, laundry] }
teams:
  - { id: alpha, at: galley }
  - { id: bravo, at: lounge }
  - { id: charlie, at: muster-station }

targets:
  peakWater: { aspiration: 60, floor: 260 }
  ingress: { aspiration: 150, floor: 500 }
  flooded: { aspiration: 1, floor: 5 }
  fireDamage: { aspiration: 2, floor: 16 }
  smoke: { aspiration: 10, floor: 90 }
  teamRisk: { aspiration: 10, floor: 50 }
  exposure: { aspiration: 0, floor: 400 }
  unmustered: { aspiration: 0, floor: 20 }
  blackout: { aspiration: 0, floor: 20 }

observations:
  - { id: soundings, agent: flood-analyst, fact: { kind: leak-rate, compartment: engine-room, tonnesPerMinute: 11 } }
  - { id: oil-drums, agent: fire-analyst, fact: { kind: fuel-load, compartment: generator-room } }
  - { id: buckled-hatch, agent: response-planner, fact: { kind: door-jammed, door: aft-ladder } }
  - { id: laundry-shift, agent: commander, fact: { kind: people, compartment: laundry, people: 6 } }

script:
  # The alarms. The smoke sensor is faulty.
  - { atSeconds: 0, evidence: { id: bilge-alarm, kind: sensor, sensor: bilge, compartment: engine-room } }
  - atSeconds: 0
    evidence: { id: oiler-calls, kind: report, from: Oiler, text: We are taking on water in the machinery space }
  - { atSeconds: 0, evidence: { id: heat-alarm, kind: sensor, sensor: thermal, compartment: generator-room } }
  - { atSeconds: 0, evidence: { id: smoke-1, kind: sensor, sensor: smoke, compartment: aft-cabins, mistaken: true } }

  # A conflicting report. Until somebody checks, forecasts leave the fire out.
  - atSeconds: 0
    evidence:
      { id: steward-denies, kind: report, from: Steward, text: "No fire in the generator room, it is only steam" }

  # The chatter and the repeat come in mid-round, and do not void it.
  - after: { round: 1, exchange: 1 }
    evidence: { id: smoke-2, kind: sensor, sensor: smoke, compartment: aft-cabins, alarm: false }
  - after: { round: 1, exchange: 1 }
    evidence: { id: smoke-3, kind: sensor, sensor: smoke, compartment: aft-cabins, mistaken: true }
  - after: { round: 1, exchange: 2 }
    evidence: { id: smoke-4, kind: sensor, sensor: smoke, compartment: aft-cabins, alarm: false }
  - after: { round: 1, exchange: 2 }
    evidence: { id: oiler-again, kind: report, from: Oiler, text: The engine room is flooding }

  # News, once the work is under way.
  - atSeconds: 480
    evidence: { id: bosun-calls, kind: report, from: Bosun, text: There is a leak in the cargo hold }
