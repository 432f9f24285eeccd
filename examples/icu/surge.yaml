domain: external
simulator: icu
name: A surge of patients
rule: unanimous
world:
  beds: { north: 10, south: 8 }
  occupied: { north: 6, south: 4 }
choices:
  - { id: p1, options: [north, south, stay] }
  - { id: p2, options: [north, south, stay] }
  - { id: p3, options: [north, south, stay] }
  - { id: ambulances, min: 0, max: 3 }
parties:
  - id: north
    objective: Keep a bed free for the night.
    targets: [{ metric: northLoad, aspiration: 70, floor: 90, unit: "%" }]
    observations: [{ id: sick-nurses, text: Two nurses are off sick., fact: { ward: north, bedsLost: 1 } }]
  - id: south
    objective: Take no more than the ward can care for.
    targets: [{ metric: southLoad, aspiration: 65, floor: 90, unit: "%" }]
  - id: transport
    objective: Move everyone soon, and keep an ambulance for other calls.
    targets:
      - { metric: waitMinutes, aspiration: 30, floor: 90, unit: min }
      - { metric: ambulancesFree, aspiration: 2, floor: 1 }
agents:
  south: { remote: { name: south } }
script:
  - after: { round: 1, exchange: 1 }
    evidence:
      { id: leak, kind: update, text: A burst pipe closes a bed in the south., data: { ward: south, bedsLost: 1 } }
