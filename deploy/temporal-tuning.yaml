# The embedded server's tuning, for rounds of short activities. A test keeps the two alike.
history.transferProcessorMaxPollRPS: [{ value: 1000 }]
history.timerProcessorMaxPollRPS: [{ value: 1000 }]
history.timerProcessorMaxTimeShift: [{ value: 50ms }]
system.enableActivityEagerExecution: [{ value: true }]
matching.numTaskqueueReadPartitions: [{ value: 1 }]
matching.numTaskqueueWritePartitions: [{ value: 1 }]
system.namespaceCacheRefreshInterval: [{ value: 500ms }]
frontend.enableServerVersionCheck: [{ value: false }]
