import { dict } from '../../go-template/tree';
import { describe } from '../inspect';
import { argument, type NetworkFn } from '../node';
import { checkedInteger } from './arguments';
import { type FunctionDescription, templateOnly, type NamedTemplate } from './description';

const OCTET = '(25[0-5]|2[0-4][0-9]|[01]?[0-9]?[0-9])';
export const IPV4_RANGE = `^(${OCTET}[.]){3}${OCTET}/(3[0-2]|[0-2]?[0-9])$`;
export const NO_IPV6 = 'works on IPv4 ranges only, not IPv6';
export const NO_RANGE = 'needs an IPv4 range such as 10.0.0.0/16';

/** The numbered part of a range: a subnet with `newBits` more bits or, without those, one address. */
const CIDR: NamedTemplate = {
  name: 'cidr',
  text: `{{- $it := first . }}
{{- $cidr := toString $it.cidr }}
{{- $isHost := eq $it.newBits nil }}
{{- $refuse := dict "call" $it.call "got" "" }}
{{- if not $it.isSecret }}
  {{- $_ := without (list (printf "%.60q" $cidr) $it.newBits $it.number) nil | join ", " | printf " It got %s." | set $refuse "got" }}
{{- end }}
{{- if contains ":" $cidr }}{{ template "cidrFault" list $refuse "${NO_IPV6}" }}{{ end }}
{{- if not (regexMatch "${IPV4_RANGE}" $cidr) }}
  {{- template "cidrFault" list $refuse "${NO_RANGE}" }}
{{- end }}
{{- $parts := regexSplit "[./]" $cidr -1 }}
{{- $address := 0 }}
{{- range initial $parts }}{{ $address = add (mul $address 256) (atoi .) }}{{ end }}
{{- $free := sub 32 (atoi (last $parts)) }}
{{- $newBits := ternary $free $it.newBits $isHost }}
{{- if or (lt $newBits 0) (gt $newBits $free) }}{{ template "cidrFault" list $refuse "cannot add that many bits, since a prefix has at most 32" }}{{ end }}
{{- $count := 1 }}
{{- range until (int $newBits) }}{{ $count = mul $count 2 }}{{ end }}
{{- $size := 1 }}
{{- range until (int (sub $free $newBits)) }}{{ $size = mul $size 2 }}{{ end }}
{{- $number := ternary (add $count $it.number) $it.number (and $isHost (lt $it.number 0)) }}
{{- if or (lt $number 0) (ge $number $count) }}
  {{- template "cidrFault" list $refuse (printf "has no %s with that number" (ternary "host" "subnet" $isHost)) }}
{{- end }}
{{- $address = add (sub $address (mod $address (mul $count $size))) (mul $number $size) }}
{{- printf "%d.%d.%d.%d" (div $address 16777216) (mod (div $address 65536) 256) (mod (div $address 256) 256) (mod $address 256) }}
{{- if not $isHost }}/{{ add (sub 32 $free) $newBits }}{{ end }}`,
  uses: [{ name: 'cidrFault', text: '{{- fail (printf "%s %s.%s" (first .).call (last .) (first .).got) }}' }],
};

const part = templateOnly('string', (lowering, call) => {
  const cidr = lowering.lower(argument(call, 0));
  const numbers = call.args.slice(1).map((arg) => checkedInteger(lowering, arg));
  const fields = {
    cidr,
    newBits: numbers.at(-2),
    number: numbers.at(-1),
    call: `${lowering.label}: ${call.fn}(${call.args.map(describe).join(', ')})`,
    isSecret: lowering.isSecret(call) || undefined,
  };
  return lowering.include(CIDR, dict(fields));
});

export const NETWORK_FUNCTIONS: Readonly<Record<NetworkFn, FunctionDescription>> = { cidrSubnet: part, cidrHost: part };
