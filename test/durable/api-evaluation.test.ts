import { reviewSuite } from '../judge/review-suite.ts';

reviewSuite(() => ({}));
