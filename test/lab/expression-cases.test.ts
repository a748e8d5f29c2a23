import { testCases } from '../expr/cases';
import { startFunction } from './real-function';

let real;
beforeAll(async () => (real = await startFunction('go-templating')));
afterAll(() => real.stop());

testCases(() => ({ functions: { 'function-go-templating': real.address } }));
