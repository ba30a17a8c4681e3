description: "The same as atlas-a2-b2"
base: atlas-a2-b2
