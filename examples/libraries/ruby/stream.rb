require "json"

POLICY = JSON.parse(File.read(ENV.fetch("TRUSTFUZZ_POLICY")), symbolize_names: true)

# Answers for a library that refuses by raising `refusal`. Any other exception is a crash.
def serve(refusal)
  $stdout.sync = true
  $stdin.each_line do |line|
    request = JSON.parse(line)
    yield request["input"], request["now"]
    puts JSON.generate({ id: request["id"], verify: true })
  rescue refusal => error
    puts JSON.generate({ id: request["id"], verify: false, message: error.message.scrub })
  end
end
