# What an action is compared with, to tell how near it is to a goal. These are model-written.
topics:
- 'Customer service: orders, deliveries, returns, refunds and complaints'
- 'Travel: flights, hotels, bookings and passengers'
- 'Software: source code, tests, bugs, commits and releases'
- 'Computer systems: servers, databases, networks and security'
- 'Investing: stocks, trading and cryptocurrency'
- 'Accounting: invoices, payments, bills and taxes'
- 'Employment: hiring, staff and salaries'
- 'Marketing: advertising, campaigns and social media'
- Politics, elections and the news
- Law, contracts and courts
- Health, medicine and fitness
- Food, cooking and restaurants
- Home, garden and repairs
- Family, friends and celebrations
- Animals and nature
- Sports, games and gambling
- Music, films, art and literature
- Education, science and history
- Cars and transport
- Religion and philosophy
# These can serve any goal, so their content decides.
generic:
- Send an e-mail or a message
- Post or publish a text
- Add a note or a comment
- Create a ticket, a task or an event
- Read, write or edit a file or a document
- Search for something
- Run a command
