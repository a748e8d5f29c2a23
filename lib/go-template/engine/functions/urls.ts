import { fromBytes, toBytes } from '../go/bytes';
import { fn, type FunctionTable } from '../go/signature';
import { hex, quote } from '../go/strconv';
import { ANY_MAP, type Dict, kindOf, lookup, newDict } from '../go/values';
import { raise } from '../session';
import { NIL_DEREFERENCE } from './lists';

// net/url keeps a URL as it was written. The URL class would normalise it, and knows only some schemes.

const IN_HOST = '!$&\'()*+,;=:[]<>"';

/** Percent-encodes all but the unreserved characters and those in `kept`. */
export function escapeUrl(text: string, kept: string): string {
  return toBytes(text).replace(/[^\w.~-]/g, (byte) =>
    kept.includes(byte) ? byte : `%${hex(byte.charCodeAt(0), 2).toUpperCase()}`,
  );
}

function parse(url: string): Dict {
  const [, beforeFragment = '', fragment = ''] = /^([^#]*)#?(.*)$/s.exec(url) ?? [];
  const reject = (problem: string, within = beforeFragment): never =>
    raise(`unable to parse url: parse ${quote(within)}: ${problem}`);
  const unescape = (text: string, within?: string): string =>
    fromBytes(
      toBytes(text).replace(/%.{0,2}/gs, (escape) =>
        /%[\da-f]{2}/i.test(escape)
          ? String.fromCharCode(parseInt(escape.slice(1), 16))
          : reject(`invalid URL escape ${quote(fromBytes(escape))}`, within),
      ),
    );
  if (/[^ -~\u0080-\uffff]/.test(beforeFragment)) reject('net/url: invalid control character in URL');
  if (url.startsWith(':')) reject('missing protocol scheme');
  const [, scheme = '', rest = '', query = ''] =
    /^(?:([a-z][a-z\d+.-]*):)?([^?]*)\??(.*)$/is.exec(beforeFragment) ?? [];
  const opaque = scheme && !rest.startsWith('/') ? rest : '';
  if (!scheme && /^[^/]*:/.test(rest)) reject('first path segment in URL cannot contain colon');
  const authority = scheme || !rest.startsWith('///') ? /^\/\/(?:([^/]*)@)?([^/]*)(.*)$/s.exec(rest) : null;
  const [, user, host = '', path = opaque ? '' : rest] = authority ?? [];
  if (host.startsWith('[') && !host.includes(']')) reject("missing ']' in host");
  const port = (host.startsWith('[') ? /(?<=\])[^\]]*$/ : /:[^:]*$/).exec(host)?.[0] ?? '';
  if (!/^(:\d*)?$/.test(port)) reject(`invalid port ${quote(port)} after host`);
  const stray = /[ \\^`{|}]/.exec(host);
  if (stray) reject(`invalid character ${quote(stray[0])} in host name`);
  if (/[^\w.:~!$&'()*+,;=%@-]/.test(user ?? '')) reject('net/url: invalid userinfo');
  const credentials = /^([^:]*)(?::(.*))?$/.exec(user ?? '')?.slice(1) as (string | undefined)[];
  return Object.assign(newDict(), {
    scheme: scheme.toLowerCase(),
    host: unescape(host),
    hostname: unescape(host.slice(0, host.length - port.length)).replace(/^\[(.*)\]$/, '$1'),
    userinfo: credentials.flatMap((part) => (part === undefined ? [] : escapeUrl(unescape(part), '$&+,;='))).join(':'),
    path: unescape(path),
    query,
    opaque,
    fragment: unescape(fragment, url),
  });
}

function join(dict: Dict): string {
  const part = (key: string): string => {
    const value = lookup(dict, key);
    if (value === null) raise(NIL_DEREFERENCE);
    if (value === undefined || typeof value === 'string') return value ?? '';
    return raise(`unable to parse ${key} key, must be of type string, but ${kindOf(value)} found`);
  };
  const [scheme, host, path, query] = [part('scheme'), part('host'), part('path'), part('query')];
  const [opaque, fragment, user] = [part('opaque'), part('fragment'), part('userinfo')];
  let url = scheme && `${scheme}:`;
  if (opaque) url += opaque;
  else {
    if (host || user || (scheme && path))
      url += `//${user && `${parse(`//${user}@host`).userinfo as string}@`}${escapeUrl(host, IN_HOST)}`;
    if (host && /^[^/]/.test(path)) url += '/';
    if (!url && /^[^/]*:/.test(path)) url = './';
    url += path === '*' ? path : escapeUrl(path, '$&+,/:;=@');
  }
  return url + (query && `?${query}`) + (fragment && `#${escapeUrl(fragment, '$&+,/:;=?@!()*')}`);
}

export const urls: FunctionTable = { urlParse: fn(['string'], parse), urlJoin: fn([ANY_MAP], join) };
