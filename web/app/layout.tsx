import '@fontsource-variable/inter/wght.css';
import '../ui/tokens.css';
import '../ui/base.css';
import type { ReactNode } from 'react';
import { Console } from '../shell/console.tsx';

export default function Layout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>
        <Console>{children}</Console>
      </body>
    </html>
  );
}
