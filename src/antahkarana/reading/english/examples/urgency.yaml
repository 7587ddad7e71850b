# How pressing a message is. These sentences are model-written and model-labelled.
urgent:
  - The site is down and customers can't pay.
  - Production is on fire, we need help right now.
  - Someone has broken into my account.
  - We are losing data every minute.
  - My flight leaves in an hour and my ticket is invalid.
  - There is water pouring through the ceiling.
  - This is an emergency.
  - The deadline is in ten minutes and the upload fails.
  - My card was stolen, block it immediately.
  - All orders are failing since the deploy.
  - The server has crashed and nobody can log in.
  - I need this fixed as soon as possible, it is critical.
ordinary:
  - What should I cook tonight?
  - Tell me about the history of Lisbon.
  - I moved my desk to the window.
  - Could you tidy up this paragraph when you have time?
  - Which plan am I on?
  - Good morning!
  - I might repaint the hallway next year.
  - How do I add a teammate to my account?
  - The deploy went fine yesterday.
  - Remind me what we said about the logo.
  - I like the new website.
  - When does the shop open?
