// ca-test-1 and ca-test-2, for a server, which is not sent them. Anyone can sign as ca-test-2: never trust it in production.
export const TEST_ANCHORS = [
  "MCowBQYDK2VwAyEAgH8DWr5g+urV5s5puKrGIf126zfl4KMqRu0C/6YQ4J0=",
  "MCowBQYDK2VwAyEAvtRhFInVXf939xGvD9i6dhBWAAMFjUAA66Qn2KzEWsg=",
];
