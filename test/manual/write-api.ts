// `npm run api`: writes docs/api.md.
import { writeFileSync } from 'node:fs';
import { API_PAGE, apiPage } from './api-page.ts';

const { text, undescribed } = await apiPage();
writeFileSync(API_PAGE, text);
if (undescribed.length > 0) throw new Error(`These exports need a /** description */: ${undescribed.join(', ')}`);
