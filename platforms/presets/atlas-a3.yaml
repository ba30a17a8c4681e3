description: "Atlas A3: two dies, each as a B2, and the link between them"
base: atlas-a2-b2
dies: !published 2
