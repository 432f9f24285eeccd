# yaml-language-server: $schema=../scenario.schema.json
domain: dispatch
name: One ambulance, two lives
description: Two ambulances are with patients when two life-threatening calls come in, so a person must say who waits.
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
demand: { calls: 5, fromSeconds: 1500, meanGapSeconds: 720 }
script:
  - atSeconds: 0
    evidence:
      id: labour
      kind: call
      label: Difficult birth
      severity: life-threatening
      needs: [ambulance]
      at: { lat: 43.99721, lon: -30.01857 }
      sceneSeconds: 1200
  - atSeconds: 0
    evidence:
      id: crush
      kind: call
      label: Crush injury
      severity: life-threatening
      needs: [ambulance]
      at: { lat: 43.99366, lon: -29.99797 }
      sceneSeconds: 1200
  - atSeconds: 600
    evidence:
      id: arrest
      kind: call
      label: Cardiac arrest
      severity: life-threatening
      needs: [ambulance]
      at: { lat: 44.01112, lon: -30.02554 }
  - atSeconds: 630
    evidence:
      id: choking
      kind: call
      label: Choking child
      severity: life-threatening
      needs: [ambulance]
      at: { lat: 43.99237, lon: -29.97371 }
  - atSeconds: 660
    evidence:
      id: bins
      kind: call
      label: Rubbish fire
      severity: routine
      needs: [engine]
      at: { lat: 44.00796, lon: -30.00453 }
