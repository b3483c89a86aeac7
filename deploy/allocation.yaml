# Picks a server of the fleet for one more player: the fullest that is in use and has a seat, or else a fresh one.
#   kubectl create -f allocation.yaml -o json
# Then call POST /v1/pools/POOL/join at the answer's status.address and port.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    - matchLabels:
        agones.dev/fleet: jostle
      gameServerState: Allocated
      counters:
        seats:
          minAvailable: 1
    - matchLabels:
        agones.dev/fleet: jostle
      gameServerState: Ready
  # By the seats that are free, so the fullest comes first.
  priorities:
    - type: Counter
      key: seats
      order: Ascending
  # It counts at once, so that a rush does not all go to one server before that has reported.
  counters:
    seats:
      action: Increment
      amount: 1
