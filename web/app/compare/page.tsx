export { BranchesPage as default } from '../../compare/branches-page.tsx';
