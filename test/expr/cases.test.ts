import { testCases } from './cases';

testCases(() => ({}));
