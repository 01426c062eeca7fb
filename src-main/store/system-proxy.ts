const PROXY_VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];

/**
 * Returns the proxy variables for a request to `url`. Those of the environment take precedence. Otherwise they name the
 * first HTTP proxy that the settings of Windows, macOS or GNOME select, directly or through a PAC script.
 */
export async function resolveProxyEnvironment(url: string): Promise<NodeJS.ProcessEnv> {
  if (PROXY_VARIABLES.some((name) => process.env[name])) return process.env;
  const { ProxyResolver } = await import('@vscode/os-proxy-resolver');
  const proxies = await new ProxyResolver().resolve(url);
  const host = proxies.find(({ kind }) => kind !== 'socks')?.host;
  if (!host) return {};
  const proxyUrl = host.includes('://') ? host : `http://${host}`;
  return { http_proxy: proxyUrl, https_proxy: proxyUrl };
}
