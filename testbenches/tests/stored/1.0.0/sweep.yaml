version: 1
workload: add.yaml
axes: {l2.ways: [4, 100]}
goals: [time_us]
