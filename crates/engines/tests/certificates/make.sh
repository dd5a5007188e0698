#!/bin/sh
# Makes the tests' self-signed certificates, marked as authorities as `openssl req -x509` marks them.
set -e
cd "$(dirname "$0")"
work=$(mktemp -d)
touch "$work/index"
cat > "$work/conf" <<END
[ca]
default_ca = ca
database = $work/index
new_certs_dir = $work
rand_serial = yes
serial = $work/serial
unique_subject = no
default_md = sha256
policy = policy
x509_extensions = extensions
[policy]
commonName = supplied
[extensions]
basicConstraints = critical,CA:TRUE
subjectAltName = DNS:engine.test,IP:127.0.0.1
END
openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out key.pem
for each in trusted:2120 unlisted:2120 expired:2021; do
  openssl req -new -key key.pem -subj "/CN=${each%:*}" -out "$work/request"
  openssl ca -batch -notext -config "$work/conf" -selfsign -keyfile key.pem -in "$work/request" \
    -startdate 20200101000000Z -enddate "${each#*:}0101000000Z" -out "${each%:*}.pem"
done
rm -r "$work"
