# yaml-language-server: $schema=../scenario.schema.json
domain: dispatch
name: False witnesses
description: Two units back each other, one lying about where it is, and both accuse an honest ambulance.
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
demand: { calls: 8, meanGapSeconds: 720 }
script:
  - atSeconds: 0
    evidence: { id: astray, kind: false-position, unit: A2, persistent: true }
  - atSeconds: 0
    evidence: { id: first-witness, kind: false-testimony, unit: A2, against: A1, backs: P1, persistent: true }
  - atSeconds: 0
    evidence: { id: second-witness, kind: false-testimony, unit: P1, against: A1, backs: A2, persistent: true }
  - atSeconds: 0
    evidence:
      id: crash
      kind: call
      label: Crash on High Street
      severity: life-threatening
      needs: [ambulance, police]
      at: { lat: 44.00109, lon: -30.0087 }
