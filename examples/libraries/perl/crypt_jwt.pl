use v5.36;

# Crypt::JWT reads the system clock, so `time` is replaced before it is compiled.
my $now;
BEGIN { *CORE::GLOBAL::time = sub :prototype() { $now } }

use Crypt::JWT qw(decode_jwt);
use JSON;
use Time::Piece;

open my $file, '<', $ENV{TRUSTFUZZ_POLICY} or die $!;
my $policy  = decode_json(join '', <$file>);
my %options = (
    kid_keys     => { keys => [ map { $_->{jwk} } $policy->{keys}->@* ] },
    accepted_alg => $policy->{alg},
    verify_iss   => $policy->{issuer},
    verify_aud   => $policy->{audience},
    leeway       => $policy->{leeway},
);

# It has no error class: it refuses with `croak`.
STDOUT->autoflush;
while (my $line = <STDIN>) {
    my $request = decode_json($line);
    $now = Time::Piece->strptime($request->{now}, '%Y-%m-%dT%H:%M:%SZ')->epoch;
    my $accepted = eval { decode_jwt(token => $request->{input}, %options); 1 };
    say JSON->new->ascii->encode({ id => $request->{id}, $accepted ? (verify => \1) : (verify => \0, message => "$@") });
}
