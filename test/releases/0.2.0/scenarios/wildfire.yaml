# yaml-language-server: $schema=../scenario.schema.json
domain: wildfire
name: Fire above Millbrook, with everything going wrong
description: A bus breaks down, a road closes and the fire jumps. No plan can shelter everyone, so a person decides.
minutes: 120
# Cells are 200 m across: "," grass, "*" brush, "T" timber, "." bare ground, "~" water. (0, 0) is the north-west corner.
map: |
  TTTTTTTTTTTT..TTTTTT****,,,,,,,,,,,,
  TTTTTTTTTTT***TTT*****,,,,,,,,,,,,,,
  TTTTTTTT******TT****,,,,,,,,,,,,,,,,
  TTTTT***********,,,,,,,,,,,,,,,,,,,,
  TTT********,,,,,,,,,,,,,,,,,,,,,,...
  T*******,,,,,,,,,,,,,,***,,,,,,,,...
  ******,,,,,,...,,,,,*****,,,,,,,,...
  ****,,,,,,,,....,,,******,,,,,,,,,,,
  ***,,,,,,,,,,,,,,,,,****,,,,,,,,,,,,
  **,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,
  *,,,,,,,,,,,,,,,,,,,,,,,,,,,...,,,,,
  *,,,,,,,,,,,,,,,,,,,,,,,,,,,...,,,,,
  **,,,,,,,,,,,,,,,,,,,,,,,,,,...,,,,,
  **,,,,,,,,,,,,,,,,,,,***,,,,,,,,,,,,
  ***,,,,,,,,,~~~,,,,,*****,,,,,,,,,,,
  ****,,,,,,,,~~~~,,,,,****,,,,,,,,,,,
  *****,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,
  TT*****,,,,,,,,,,,,,,,,,,,,,,,,,,...
  TTT******,,,,,,,,,,,,,,,,,,,,,,,,...
  TTTTT******,,,,,,,,,,,,,,,,,,,,,,...
  TTTTTTT*****,,,,,,,,,~~~~~,,,,,,,,,,
  TTTTTTTTTT**~~~~~~~~~~~~~~~~,,,,,,,,
bounds: { west: -120.6, south: 38.7, east: -120.517, north: 38.74 }
wind: { from: west, kph: 28 }
ignitions:
  - { x: 4, y: 10 }
  - { x: 4, y: 11 }
  - { x: 5, y: 10 }

communities:
  - { id: pine-hollow, name: Pine Hollow, at: { x: 18, y: 3 }, people: 50 }
  - { id: millbrook, name: Millbrook, at: { x: 19, y: 11 }, people: 60 }
  - { id: lakeside, name: Lakeside, at: { x: 19, y: 18 }, people: 30 }
shelters:
  - { id: school, name: High school, at: { x: 34, y: 5 }, places: 130 }
  - { id: fairground, name: Fairground, at: { x: 34, y: 18 }, places: 130 }
junctions:
  - { id: station, name: Fire station, at: { x: 29, y: 11 } }
  - { id: north-fork, name: North fork, at: { x: 27, y: 4 } }
  - { id: south-fork, name: South fork, at: { x: 27, y: 18 } }
lines:
  - { id: north-line, name: North line, at: { x: 13, y: 1 }, to: { x: 13, y: 5 } }
  - { id: gap-line, name: Gap line, at: { x: 14, y: 8 }, to: { x: 14, y: 13 } }
  - { id: south-line, name: South line, at: { x: 13, y: 20 }, to: { x: 13, y: 16 } }
roads:
  - { id: mill-road, from: station, to: millbrook, minutes: 8 }
  - { id: north-road, from: station, to: north-fork, minutes: 6, capacity: 3 }
  - { id: south-road, from: station, to: south-fork, minutes: 6, capacity: 3 }
  - { id: pine-road, from: north-fork, to: pine-hollow, minutes: 7 }
  - { id: lake-road, from: south-fork, to: lakeside, minutes: 7 }
  - { id: school-road, from: north-fork, to: school, minutes: 5, capacity: 3 }
  - { id: fair-road, from: south-fork, to: fairground, minutes: 5, capacity: 3 }
  - { id: east-road, from: station, to: school, minutes: 11 }
  - { id: creek-bridge, from: millbrook, to: north-fork, minutes: 8, capacity: 1 }
  - { id: ridge-road, from: pine-hollow, to: millbrook, minutes: 9, capacity: 1 }
  - { id: shore-road, from: lakeside, to: millbrook, minutes: 9, capacity: 1 }
  - { id: north-track, from: pine-hollow, to: north-line, minutes: 6 }
  - { id: gap-track, from: millbrook, to: gap-line, minutes: 6 }
  - { id: south-track, from: lakeside, to: south-line, minutes: 6 }

vehicles:
  - { id: bus-1, name: Bus 1, at: station, seats: 30, fuelLitres: 60 }
  - { id: bus-2, name: Bus 2, at: fairground, seats: 30, fuelLitres: 60 }
  - { id: truck, name: Shared truck, at: station, seats: 20, fuelLitres: 40, litresPerHour: 20, carriesCrew: true }
crews:
  - { id: engine-1, name: Engine 1, at: station, minutesPerCell: 9 }
  - { id: engine-2, name: Engine 2, at: school, minutesPerCell: 9 }
  - { id: hand-crew, name: Hand crew, at: station, minutesPerCell: 5, engine: false }

observations:
  - id: care-home
    agent: evacuation
    fact: { kind: more-people, community: lakeside, people: 20 }
  - id: wind-outlook
    agent: fire-operations
    fact: { kind: wind-change, atMinute: 25, wind: { from: north-west, kph: 30 } }
  - id: bridge-check
    agent: logistics
    fact: { kind: road-blocked, road: creek-bridge }

targets:
  unsheltered: { aspiration: 0, floor: 5 }
  exposure: { aspiration: 1000, floor: 3500 }
  delay: { aspiration: 45, floor: 85 }
  burned: { aspiration: 650, floor: 1250 }
  crewRisk: { aspiration: 0, floor: 80 }
  fuel: { aspiration: 75, floor: 140 }
  shelterLoad: { aspiration: 75, floor: 95 }
  finish: { aspiration: 85, floor: 118 }

script:
  - after: { round: 1, exchange: 1 }
    evidence: { id: gearbox, kind: out-of-service, unit: bus-1 }
  - after: { round: 1, exchange: 1 }
    evidence: { id: pole-down, kind: road-closed, road: school-road }
  - after: { round: 1, exchange: 1 }
    evidence: { id: roof-leak, kind: shelter-capacity, shelter: fairground, places: 100 }
  - after: { round: 1, exchange: 1 }
    evidence: { id: spot-fire, kind: ignition, cells: [{ x: 7, y: 16 }] }
