apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: runhost-host
spec:
  fleetName: runhost-host
  policy:
    type: Counter
    # In rooms, 16 to a server: room for 16 more, on 2 to 50 servers.
    counter:
      key: rooms
      bufferSize: 16
      minCapacity: 32
      maxCapacity: 800
  sync:
    type: FixedInterval
    fixedInterval: { seconds: 10 }
