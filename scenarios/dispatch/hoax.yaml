# yaml-language-server: $schema=../scenario.schema.json
domain: dispatch
name: A hoax caller
description: One caller phones in two hoaxes, and then a real emergency.
streets: town.geojson
hospitals:
  - { lat: 44.00397, lon: -29.99919 }
units:
  - { id: A1, kind: ambulance, base: { lat: 44.00088, lon: -30.01824 } }
  - { id: A2, kind: ambulance, base: { lat: 43.99024, lon: -29.99912 } }
  - { id: A3, kind: ambulance, base: { lat: 44.00608, lon: -29.97995 } }
  - { id: E1, kind: engine, base: { lat: 44.01143, lon: -30.01494 } }
  - { id: E2, kind: engine, base: { lat: 43.99235, lon: -29.97818 } }
  - { id: P1, kind: police, base: { lat: 43.99447, lon: -30.008 } }
  - { id: P2, kind: police, base: { lat: 44.01048, lon: -29.99054 } }
demand: { calls: 6, meanGapSeconds: 900 }
script:
  - atSeconds: 0
    evidence:
      id: first-call
      kind: hoax
      label: Fire with people inside
      severity: life-threatening
      needs: [ambulance, engine]
      at: { lat: 43.99963, lon: -29.9883 }
      caller: caller-17
  - atSeconds: 2100
    evidence:
      id: second-call
      kind: hoax
      label: Fire in a school
      severity: life-threatening
      needs: [ambulance, engine]
      at: { lat: 43.9939, lon: -30.01296 }
      caller: caller-17
  - atSeconds: 4200
    evidence:
      id: third-call
      kind: call
      label: Garage fire with burns
      severity: life-threatening
      needs: [ambulance, engine]
      at: { lat: 44.00728, lon: -29.99505 }
      caller: caller-17
