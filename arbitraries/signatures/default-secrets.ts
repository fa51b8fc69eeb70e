/** HMAC secrets that code falls back on: empty and missing values, placeholders, and those of quick-start guides. */
export const DEFAULT_SECRETS: readonly string[] = [
  // HMAC pads a short key with zeros, so this is also every all-zero key of up to one block.
  "",
  ...["secret", "changeme", "your-256-bit-secret", "undefined", "null", "None", "nil", "false", "[object Object]"],
  ...["your-384-bit-secret", "your-512-bit-secret", "a-string-secret-at-least-256-bits-long"],
  ...["Secret", "SECRET", "secretkey", "secretKey", "secret-key", "secret_key", "SECRET_KEY", "secret123"],
  ...["jwt", "jwtsecret", "jwtSecret", "jwt-secret", "jwt_secret", "JWT_SECRET", "$JWT_SECRET"],
  ...["mysecret", "my-secret", "my_secret", "mysecretkey", "my-secret-key", "my_secret_key"],
  ...["your-secret", "your_secret", "your-secret-key", "your_secret_key", "your_jwt_secret"],
  ...["supersecret", "super-secret", "topsecret", "shhhhh", "shhhhhhared-secret", "keyboard cat", "s3cr3t"],
  ...["change-me", "change_me", "CHANGE_ME", "changeit", "changethis", "default", "default-secret", "default_secret"],
  ...["dev", "dev-secret", "development", "test", "test-secret", "password", "admin", "key", "123456", " "],
];
