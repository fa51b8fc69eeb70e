require "jwt"
require "timecop"
require_relative "stream"

keys = POLICY[:keys].map { |key| OpenSSL::PKey.read(key[:pem]) }
options = { algorithm: POLICY[:alg], leeway: POLICY[:leeway],
            iss: POLICY[:issuer], verify_iss: true, aud: POLICY[:audience], verify_aud: true }

# ruby-jwt reads the system clock, which Timecop replaces.
serve(JWT::DecodeError) do |token, now|
  Timecop.freeze(Time.iso8601(now)) { JWT.decode(token, keys, true, options) }
end
