// Clusters hold these values, which 0.1.0 gave. Never update one: change the library until it gives them again.
import { EXPRESSIONS, jobKey, storedByKey } from './programs';

const JOB_KEYS = {
  literal: 'job/d144df23',
  absent: 'job/b64d5326',
  object: 'job/f4963447',
  'whole spec': 'job/04a7cc98',
  'name and namespace': 'job/f6bb9229',
  'a field that is read twice': 'job/56a71c81',
  'a field and its parent': 'job/70145db4',
  'an absent field': 'job/889d700e',
  when: 'job/51364b4a',
  'when with no otherwise': 'job/bea43c9d',
  match: 'job/00036759',
  map: 'job/33e59df4',
  'map of a call': 'job/1ed89578',
  'map of a list': 'job/cf0686a2',
  'map of a when': 'job/578f58bf',
  'map of a match': 'job/443dd71a',
  'map of a filter': 'job/e9bddc7a',
  'map of fixed values': 'job/e6401e42',
  'map in a map': 'job/a4a8279d',
  find: 'job/f7553d43',
  some: 'job/b4db322b',
  every: 'job/39403bad',
  includes: 'job/335bbcaf',
  toMap: 'job/f6b6389c',
  str: 'job/205bb2fd',
  join: 'job/17cec319',
  case: 'job/885e9a35',
  replace: 'job/d2a7f2c4',
  trim: 'job/b16b3f2e',
  truncate: 'job/b4a4e133',
  encodings: 'job/578b5ea5',
  'tests of text': 'job/283b48e7',
  dnsLabel: 'job/b316f54e',
  toInt: 'job/faa96e56',
  arithmetic: 'job/61c1a17d',
  comparisons: 'job/3ec75a80',
  logic: 'job/d9e4f55b',
  orElse: 'job/e57b1540',
  ifPresent: 'job/df7df8af',
  'a required entry': 'job/285ed82d',
  merge: 'job/020413e9',
  lists: 'job/b10eb36b',
  maps: 'job/90a34a4a',
  length: 'job/0a46f610',
  "another resource's name": 'job/a75af313',
  'an observed field': 'job/ba1bbcd6',
  'a looked-up field': 'job/7cacc8c9',
  'an absent looked-up field': 'job/1543aca3',
  'an input in a branch that is not taken': 'job/0c358bb1',
  'an input in a fallback that is not taken': 'job/2b067a22',
  'an input in an arm that is not taken': 'job/93a788b3',
  'an input after a false test': 'job/b844b8fc',
  'an input under a test of an item': 'job/ffb9f11d',
  'a search': 'job/f1bb3a5f',
  'a collected list': 'job/7e56e85c',
};

test.each(Object.keys(EXPRESSIONS))('the key of a Job that holds %s', async (name) => {
  expect(await jobKey(EXPRESSIONS[name])).toBe(JOB_KEYS[name]);
});

test('the key, name, revision and remembered inputs of each sort of resource', async () => {
  expect(await storedByKey()).toEqual({
    bucket: 'shop-bucket-03d98455 62e0d4c92bf17888',
    copy: 'shop-copy-45dd63b3 4a7d4d5f9e2ec2d8',
    'grant/Ann+Lee%2F1': 'shop-grant-4d0298ea c79589515b5c3133',
    'migrate/28f622a6':
      'job-shop-migrate-08de56a1-28f622a6-92166d3e 28f622a67d17203f {"settings.data.app.conf":"debug"}',
    'remote-login': 'secret-login-a0f0bda7 44ee1bb42d01795d',
    'remote-namespace': 'shop-namespace-f3c758bd f034d1981ee25332',
    'remote-service': 'service-shop-service-b1308670-582a6d91 2b49119f03326eb2',
    secret: 'shop-secret-c5b14203 870e6ed252d827e7',
    'tag/Ann+Lee%2F1/team/9a669ea7': 'shop-tag-eb7144bd-9a669ea7 9a669ea7dcafb83f',
    user: 'a-b-1eb7c54d f0c86d0dd3f47ebc {"settings.data.app.conf":"debug","settings.data.off":null}',
    'user-uses-bucket':
      'shop-user-uses-bucket-c8fda080 d173a4171bc07764 {"bucket.metadata.name":"shop-bucket-03d98455","settings.data.off":null,"user.metadata.name":"a-b-1eb7c54d"}',
  });
});
